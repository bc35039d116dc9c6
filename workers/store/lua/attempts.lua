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

-- Only reads, so it waits for no disk. A job that a later release wrote is left for a newer worker.
function commands.peek(id)
  local job = read_job(id)
  if job and job.status == 'queued' and tonumber(job.format) <= FORMAT then
    return {redis.call('HGETALL', job.key), digits(now)}
  end
end

-- Returns how many jobs of each priority still wait. `holder` is new for each claim, so that one whose reply was lost
-- can be repeated. `command`, if given, is the attempt's first write, which then shares the claim's disk sync.
-- If that write ended the attempt, a repeat changes nothing and returns nil.
function commands.claim(id, attempt, holder, started, command, ...)
  even_if_full()
  local job = read_job(id)
  if job and job.status == 'queued' and job.attempts + 1 == tonumber(attempt) then
    set_status(job, 'running')
    redis.call('HSET', job.key, 'attempts', attempt, 'holder', holder, 'started', started)
    if attempt == '1' then
      observe('queue', started - job.created)
    end
  elseif not job or job.holder ~= holder then
    return nil
  end
  lease('leases', id)
  if command then
    commands[command](id, attempt, ...)
  end
  local waiting = {}
  for index, priority in ipairs(PRIORITIES) do
    waiting[index] = redis.call('ZCARD', key('waiting', priority))
  end
  return waiting
end

function commands.heartbeat(worker, id, attempt)
  even_if_full()
  lease('workers', worker)
  if id and held_job(id, attempt) then
    lease('leases', id)
  end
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
    enqueue(job.id, job.priority, 'LPUSH')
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
function commands.add_entry_for_job(id, index, blob, upload, entry)
  even_if_full()
  local job = read_job(id)
  if not job or is_finished(job) then
    return discard(upload)
  end
  commands.add_entry(index, blob, upload, entry)
end
