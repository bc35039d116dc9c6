-- A job's life as a worker sees it. Every write names its attempt, and is ignored unless that attempt still holds
-- the job: a worker that was only frozen cannot overwrite the answer of the one that took over.

local function held_job(id, attempt)
  even_if_full()
  local job = read_job(id)
  return job and job.status == 'running' and job.attempts == attempt and job or nil
end

local function lease(set, member)
  redis.call('ZADD', key(set), digits(now + LEASE_S * 1000000), member)
end

local SESSION_TTL_S = 3600

-- For a job that has been taken out of rq's queue: returns its record, the time, the urgent demand and the length of
-- each queue. It writes only if the owner has a backlog, so an idle service waits for no disk here. A job of a later
-- format is left for a newer worker.
function commands.peek(id)
  even_if_full()
  local job = read_job(id)
  if not job or job.status ~= 'queued' or tonumber(job.format) > FORMAT then
    return nil
  elseif is_late(job) then
    return miss_deadline(job)
  end
  promote(job.queue, job.owner)
  return {id, redis.call('HGETALL', job.key), digits(now), urgent_demand(job.owner), queue_lengths()}
end

-- Pops the first job in these queues and peeks at it, in one write.
function commands.take(...)
  even_if_full()
  hurry_waiting_moves()
  for _, queue in ipairs({...}) do
    for _ = 1, 500 do
      local id = redis.call('LINDEX', rq.queue_key(queue), 0)
      if not id then
        break
      end
      redis.call('LREM', rq.queue_key(queue), 1, id)
      local found = commands.peek(id)
      if found then
        return found
      end
    end
  end
end

-- Runs a command that ends an attempt, and takes the worker's next job in the same write. `queues` are names with
-- spaces between. Returns what each of the two does.
function commands.end_and_take(queues, command, ...)
  local names = {}
  for name in string.gmatch(queues, '%S+') do
    table.insert(names, name)
  end
  return {commands[command](...) or false, names[1] and commands.take(unpack(names)) or false}
end

-- `holder` is new for each claim, so that one whose reply was lost can be repeated.
-- `command`, if given, is the attempt's first write, which then shares the claim's disk sync. If that write ended the
-- attempt, a repeat changes nothing and returns nil.
function commands.claim(id, attempt, holder, started, worker, command, ...)
  even_if_full()
  local job = read_job(id)
  if job and job.status == 'queued' and job.attempts + 1 == tonumber(attempt) then
    set_status(job, 'running')
    redis.call('HSET', job.key, 'attempts', attempt, 'holder', holder, 'started', started)
    if attempt == '1' then
      observe('queue', started - job.created)
    end
    if job.session then
      redis.call('SET', key('session', job.session), worker, 'EX', math.min(SESSION_TTL_S, tonumber(job.ttl_s)))
    end
  elseif not job or job.holder ~= holder then
    return nil
  end
  lease('leases', id)
  if command then
    commands[command](id, attempt, ...)
  else
    announce_urgent()
  end
  return 1
end

-- The arguments after the worker's name are an id and an attempt for each job that it has.
function commands.heartbeat(worker, ...)
  even_if_full()
  lease('workers', worker)
  local held = {...}
  for index = 1, #held, 2 do
    if held_job(held[index], held[index + 1]) then
      lease('leases', held[index])
    end
  end
end

-- What a worker asks at each tick of a running job. While all workers are busy, this is what acts on time for those
-- that wait.
function commands.poll(id)
  even_if_full()
  cancel_late_jobs()
  hurry_waiting_moves()
  local job = fields_of(key('job', id), 'owner', 'holder', 'stop') or {owner = ''}
  return {job.holder or false, job.stop or false, urgent_demand(job.owner)}
end

function commands.report(id, attempt, result, stats, warnings)
  local job = held_job(id, attempt)
  if job then
    redis.call('HSET', job.key, 'result', result, 'stats', stats, 'warnings', warnings)
  end
  return job and 1
end

function commands.succeed(id, attempt, ...)
  if commands.report(id, attempt, ...) then
    finish(read_job(id), 'succeeded')
    return 1
  end
end

local function clear_progress(job)
  redis.call('HDEL', job.key, 'result', 'stats', 'warnings')
end

function commands.fail(id, attempt, problem)
  local job = held_job(id, attempt)
  if job then
    clear_progress(job)
    redis.call('HSET', job.key, 'error', problem)
    finish(job, 'failed')
    return 1
  end
end

function commands.miss_deadline(id, attempt)
  local job = held_job(id, attempt)
  if job then
    miss_deadline(job)
    return 1
  end
end

-- Ends an attempt that did not end its job. `problem` is given if the attempt was lost, rather than handed back.
local function requeue(job, problem)
  local stats = job.stop and redis.call('HGET', job.key, 'stats')
  if stats then  -- Its caller has asked for the best so far, and here it is.
    redis.call('HSET', job.key, 'stats', (string.gsub(stats, '"stop_reason":null', '"stop_reason":"stopped"', 1)))
    finish(job, 'succeeded')
  elseif job.stop then
    finish(job, 'cancelled')
  elseif problem and redis.call('HINCRBY', job.key, 'losses', 1) >= MOST_LOSSES then
    commands.fail(job.id, job.attempts, problem)
  else
    clear_progress(job)
    redis.call('HDEL', job.key, 'holder', 'started')
    set_status(job, 'queued')
    push(job.id, job.queue, 'LPUSH')
  end
  count(problem and 'attempts lost' or 'attempts handed_back')
end

function commands.requeue(id, attempt, problem)
  local job = held_job(id, attempt)
  if job then
    requeue(job, problem)
    return 1
  end
end

function commands.checkpoint(id, attempt, upload)
  local job = held_job(id, attempt)
  if not job then
    return discard(upload)
  end
  keep(upload, upload)
  redis.call('HSET', job.key, 'checkpoint', upload)
  if job.checkpoint then
    release(job.checkpoint)
  end
end

-- Any attempt may add a model while the job is unfinished: a very short one may be done before its claim is.
-- The quota was checked when the job was accepted, so that what it has learnt is never thrown away.
function commands.add_entry_for_job(id, blob, upload, entry)
  even_if_full()
  local job = read_job(id)
  if not job or is_finished(job) then
    return discard(upload)
  end
  commands.add_entry('models', job.owner, blob, upload, entry)
end
