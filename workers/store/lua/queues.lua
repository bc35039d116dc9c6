-- Whose turn it is. Of each owner's queued jobs, only the next is in rq's queue; the others wait in the owner's backlog.
-- When that one leaves, the next joins the end of rq's queue, so the owners take turns.
--
--   waiting:QUEUE        the jobs that should be in rq's queue, for the reconciler to compare with it
--   heads:QUEUE          for each owner, the job that was last put in rq's queue
--   backlog:QUEUE:OWNER  the owner's other jobs, in the order in which to run them
--   due:QUEUE            the queued jobs that have a deadline or a clock, by when they should end

-- Tells the workers that have a job to pause, which is one that they have claimed, that an urgent job waits. Redis
-- serves an idle worker first, so a busy one that hears this may find nothing.
local function announce_urgent()
  if redis.call('EXISTS', key('leases'), rq.queue_key('urgent')) == 2 then
    redis.call('PUBLISH', key('urgent'), 'urgent')
  end
end

local function push(id, queue, side)
  rq.save_job(id, queue)
  redis.call('ZADD', key('waiting', queue), redis.call('HGET', key('job', id), 'created'), id)
  redis.call(side, rq.queue_key(queue), id)
  if queue == 'urgent' then
    announce_urgent()
  end
end

-- Moves the owner's next job into rq's queue, unless the one before is still there. Writes nothing otherwise.
local function promote(queue, owner)
  local id = redis.call('ZRANGE', key('backlog', queue, owner), 0, 0)[1]
  local head = id and redis.call('HGET', key('heads', queue), owner)
  if id and not (head and redis.call('LPOS', rq.queue_key(queue), head)) then
    redis.call('ZREM', key('backlog', queue, owner), id)
    redis.call('HSET', key('heads', queue), owner, id)
    push(id, queue, 'RPUSH')
  end
end

local function enqueue(job)
  local order = job.created
  if job.queue == 'urgent' then  -- Earliest deadline first.
    order = job.due or digits(job.created + LONGEST_URGENT_MS * 1000)
  end
  redis.call('ZADD', key('backlog', job.queue, job.owner), order, job.id)
  promote(job.queue, job.owner)
end

local function dequeue(job)
  rq.delete_job(job.id)
  redis.call('ZREM', key('due', job.queue), job.id)
  redis.call('ZREM', key('backlog', job.queue, job.owner), job.id)
  if redis.call('ZREM', key('waiting', job.queue), job.id) == 1 then
    redis.call('LREM', rq.queue_key(job.queue), 1, job.id)
  end
  if redis.call('HGET', key('heads', job.queue), job.owner) == job.id then
    redis.call('HDEL', key('heads', job.queue), job.owner)
    promote(job.queue, job.owner)
  end
end

-- Dequeues a job and returns true, unless a worker has it: a job is still `queued` in its first moments.
local function pull_out(job)
  local was_waiting = redis.call('ZREM', key('backlog', job.queue, job.owner), job.id) == 1
    or redis.call('LPOS', rq.queue_key(job.queue), job.id)
  if was_waiting then
    dequeue(job)
  end
  return was_waiting
end

local function queue_lengths()
  local lengths = {}
  for index, queue in ipairs(QUEUES) do
    lengths[index] = redis.call('LLEN', rq.queue_key(queue))
  end
  return lengths
end

-- A job of a session is offered to the worker that ran the last one, through a queue that only that worker reads.
-- Redis hands it over at once if that worker is idle. Otherwise the sender withdraws it, or else the reconciler
-- finds it missing.
local OFFER_TTL_S = 5

local function offer(job, worker)
  redis.call('ZADD', key('waiting', job.queue), job.created, job.id)
  redis.call('RPUSH', rq.queue_key(worker), job.id)
  redis.call('EXPIRE', rq.queue_key(worker), OFFER_TTL_S)
end

local function withdraw(job, worker)
  if redis.call('LREM', rq.queue_key(worker), 1, job.id) == 1 and job.status == 'queued' then
    redis.call('ZREM', key('waiting', job.queue), job.id)
    enqueue(job)
  end
end

-- Returns how many urgent jobs are next in line, behind one of `owner`'s; the microseconds until the first of those
-- with a deadline or a clock is due, or false; and the number of workers.
local function urgent_demand(owner)
  local waiting = redis.call('LLEN', rq.queue_key('urgent'))
  if waiting == 0 then
    return {0, false, 1}
  end
  local due = redis.call('ZRANGE', key('due', 'urgent'), 0, 0, 'WITHSCORES')[2]
  waiting = waiting + redis.call('ZCARD', key('backlog', 'urgent', owner))
  return {waiting, due and due - now or false, math.max(1, redis.call('ZCARD', key('workers')))}
end
