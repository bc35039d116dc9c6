-- A job's life as its caller sees it. The job's record is the truth; rq's queue only tells a worker where to look.

local function read_job(id)
  local job = fields_of(key('job', id), 'status', 'format', 'owner', 'priority', 'created', 'attempts', 'holder',
    'stop', 'ttl_s', 'blobs', 'checkpoint', 'batch', 'receipt', 'webhook', 'queue', 'due', 'deadline', 'session')
  if job then
    job.id, job.key = id, key('job', id)
    job.queue = job.queue or job.priority  -- Format 1 has a queue for each priority, and no other.
  end
  return job
end

local function is_finished(job)
  return job.status ~= 'queued' and job.status ~= 'running'
end

-- Takes a job out of every list that its status puts it in.
local function leave_status(job)
  redis.call('ZREM', key('jobs', job.owner, job.status), job.id)
  if job.status == 'queued' then
    redis.call('ZREM', key('queued', job.priority), job.id)
    dequeue(job)
  elseif job.status == 'running' then
    redis.call('ZREM', key('leases'), job.id)
  end
end

local function enter_status(job, status)
  job.status = status
  redis.call('HSET', job.key, 'status', status)
  redis.call('ZADD', key('jobs', job.owner, status), job.created, job.id)
  if status == 'queued' then
    redis.call('ZADD', key('queued', job.priority), job.created, job.id)
    if job.due then
      redis.call('ZADD', key('due', job.queue), job.due, job.id)
    end
  end
end

local function set_status(job, status)
  leave_status(job)
  enter_status(job, status)
end

local function expire_with_receipt(record, receipt, at)
  redis.call('PEXPIREAT', record, digits(at / 1000))
  if receipt then
    redis.call('PEXPIREAT', receipt, digits(at / 1000))
  end
end

local function finish(job, status)
  local expires = now + job.ttl_s * 1000000
  set_status(job, status)
  redis.call('HSET', job.key, 'finished', digits(now), 'expires', digits(expires))
  redis.call('HDEL', job.key, 'request', 'upload', 'blobs', 'checkpoint', 'holder', 'stop')
  for blob in string.gmatch((job.blobs or '') .. ' ' .. (job.checkpoint or ''), '%S+') do
    release(blob)
  end
  if job.webhook then  -- A copy, because the retries may outlast the job.
    redis.call('HSET', key('delivery', job.id), unpack(redis.call('HGETALL', job.key)))
    redis.call('ZADD', key('deliveries'), digits(now), job.id)
    redis.call('PUBLISH', key('news'), 'deliveries')
  end
  expire_with_receipt(job.key, job.receipt, expires)
  redis.call('ZADD', key('expiring'), digits(expires), job.id .. ' ' .. job.owner .. ' ' .. status)
  count('jobs ' .. status)
  observe('job', now - job.created)
  redis.call('PUBLISH', key('news'), job.id)

  if job.batch and redis.call('HINCRBY', key('batch', job.batch), 'unfinished', -1) == 0 then
    expire_with_receipt(key('batch', job.batch), redis.call('HGET', key('batch', job.batch), 'receipt'), expires)
    redis.call('PUBLISH', key('news'), job.batch)
  end
end

-- Cancels a job whose search could not start by its deadline.
local function miss_deadline(job)
  redis.call('HSET', job.key, 'stats', string.format(
    '{"stop_reason":"deadline","nodes":0,"depth":0,"search_ms":0,"load_ms":0,"queue_ms":%.3f}',
    (now - job.created) / 1000))
  finish(job, 'cancelled')
end

local function is_late(job)
  return job.deadline and tonumber(job.deadline) <= now
end

local function cancel_late_jobs()
  for _, queue in ipairs(QUEUES) do
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', key('due', queue), '-inf', digits(now), 'LIMIT', 0, 500)) do
      local job = read_job(id)
      if job and is_late(job) then
        miss_deadline(job)
      end
    end
  end
end

-- A move on a clock that still waits when no more than an urgent job's time is left for it becomes urgent. Otherwise
-- it would lose on time behind long jobs, or behind other moves that each take all of theirs.
local function hurry_waiting_moves()
  local soon = digits(now + LONGEST_URGENT_MS * 1000)
  for _, queue in ipairs({unpack(QUEUES, 2)}) do
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', key('due', queue), '-inf', soon, 'LIMIT', 0, 50)) do
      local job = read_job(id)
      if job and job.due ~= job.deadline and tonumber(job.format) <= FORMAT and pull_out(job) then
        job.queue = 'urgent'
        redis.call('HSET', job.key, 'queue', job.queue)
        enter_status(job, 'queued')
        enqueue(job)
      end
    end
  end
end

-- Says why a submission cannot be taken, if it cannot.
local function reason_to_refuse(submission)
  local receipt = submission.receipt and redis.call('GET', submission.receipt)
  if receipt then
    return {'repeated', receipt}
  end
  if redis.call('ZCARD', key('jobs', submission.owner, 'queued')) + #submission.jobs > submission.max_queued then
    return {'full'}
  end
  for index, job in ipairs(submission.jobs) do
    for _, blob in ipairs(job.blobs) do
      if redis.call('EXISTS', key('blob', blob)) == 0 then
        return {'gone', index - 1}
      end
    end
    if job.upload and redis.call('EXISTS', key('upload', job.upload)) == 0 then
      return {'interrupted'}
    end
  end
end

-- Returns the worker that the job was offered to, if it was.
local function accept(job, submission, created, may_offer)
  job.key, job.owner, job.created = key('job', job.id), submission.owner, digits(created)
  redis.call('HSET', job.key, 'format', FORMAT, 'owner', job.owner, 'priority', job.priority, 'created', job.created,
    'settled', job.settled, 'metadata', job.metadata, 'attempts', 0, 'ttl_s', digits(submission.ttl_s),
    'request_id', submission.request_id)
  for _, blob in ipairs(job.blobs) do
    hold(blob)
  end
  if job.upload then
    keep(job.upload, job.upload)
    table.insert(job.blobs, job.upload)
  end
  job.blobs = job.blobs[1] and table.concat(job.blobs, ' ')
  job.batch = submission.batch
  job.receipt = not submission.batch and submission.receipt
  job.queue = job.urgent and 'urgent' or job.priority
  job.due = job.due_ms and digits(created + job.due_ms * 1000)
  job.deadline = job.deadline_ms and digits(created + job.deadline_ms * 1000)
  for _, name in ipairs({'request', 'upload', 'blobs', 'webhook', 'batch', 'receipt', 'queue', 'due', 'deadline',
    'session'}) do
    if job[name] then
      redis.call('HSET', job.key, name, job[name])
    end
  end
  redis.call('ZADD', key('jobs', job.owner, 'all'), job.created, job.id)
  enter_status(job, 'queued')
  local worker = may_offer and job.session and redis.call('GET', key('session', job.session))
  if worker then
    offer(job, worker)
  else
    enqueue(job)
  end
  return worker
end

-- Takes all the jobs or none. A receipt remembers an idempotency key: the body's digest and what was made of it.
function commands.submit(encoded)
  local submission = cjson.decode(encoded)
  local created = redis.call('HGET', key('job', submission.jobs[1].id), 'created')
  if created then  -- The reply was lost, and the Redis URL asks for retries.
    return {'accepted', created, {}}
  end
  local refusal = reason_to_refuse(submission)
  if refusal then
    for _, job in ipairs(submission.jobs) do
      if job.upload then
        discard(job.upload)
      end
    end
    return refusal
  end

  -- While a job waits no worker is idle, and an offer would only cost another write to withdraw it.
  local may_offer = math.max(unpack(queue_lengths())) == 0
  local ids, offers = {}, {}
  for index, job in ipairs(submission.jobs) do
    -- Distinct times, because they also order the listing.
    local worker = accept(job, submission, now + index - 1, may_offer)
    if worker then
      table.insert(offers, job.id .. ' ' .. worker)
    end
    ids[index] = job.id
  end
  if submission.batch then
    local batch = key('batch', submission.batch)
    redis.call('HSET', batch, 'format', FORMAT, 'owner', submission.owner, 'jobs', table.concat(ids, ' '),
      'unfinished', #ids)
    if submission.receipt then
      redis.call('HSET', batch, 'receipt', submission.receipt)
    end
  end
  if submission.receipt then
    redis.call('SET', submission.receipt, submission.digest .. ' ' .. (submission.batch or ids[1]))
  end
  return {'accepted', digits(now), offers}
end

function commands.withdraw_offers(...)
  even_if_full()
  for _, entry in ipairs({...}) do
    local id, worker = string.match(entry, '(%S+) (%S+)')
    withdraw(read_job(id) or {id = id}, worker)
  end
end

function commands.stop(owner, id)
  even_if_full()
  local job = read_job(id)
  if job and job.owner == owner then
    if job.status == 'queued' then
      finish(job, 'cancelled')
    elseif job.status == 'running' then
      redis.call('HSET', job.key, 'stop', 1)
    end
  end
end

local function unlist(id, owner, status)
  redis.call('ZREM', key('jobs', owner, status), id)
  redis.call('ZREM', key('jobs', owner, 'all'), id)
  redis.call('ZREM', key('expiring'), id .. ' ' .. owner .. ' ' .. status)
end

local function drop_delivery(id)
  redis.call('UNLINK', key('delivery', id))
  redis.call('ZREM', key('deliveries'), id)
end

function commands.delete(owner, id)
  even_if_full()
  local job = read_job(id)
  if not job or job.owner ~= owner then
    return 0
  end
  if not is_finished(job) then
    finish(job, 'cancelled')
  end
  unlist(id, owner, job.status)
  drop_delivery(id)
  redis.call('UNLINK', job.key, job.receipt or job.key)
  return 1
end

-- Runs a command on each job of a batch, the last first, so that none is promoted only to be cancelled.
local function for_each_in_batch(owner, id, command)
  local batch = fields_of(key('batch', id), 'owner', 'jobs', 'receipt')
  if not batch or batch.owner ~= owner then
    return nil
  end
  local ids = {}
  for job_id in string.gmatch(batch.jobs, '%S+') do
    table.insert(ids, 1, job_id)
  end
  for _, job_id in ipairs(ids) do
    command(owner, job_id)
  end
  return batch
end

function commands.stop_batch(owner, id)
  for_each_in_batch(owner, id, commands.stop)
end

function commands.delete_batch(owner, id)
  local batch = for_each_in_batch(owner, id, commands.delete)
  if batch then
    redis.call('UNLINK', key('batch', id), batch.receipt or key('batch', id))
  end
  return batch and 1
end
