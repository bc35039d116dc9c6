-- rq's queues and jobs, written directly: its own enqueue cannot depend on an idempotency key or a queue limit.

local rq = {}

function rq.queue_key(queue)
  return 'rq:queue:' .. QUEUE_PREFIX .. queue
end

-- Writes a job as rq's JSON serializer does. The caller puts its id in the queue.
function rq.save_job(id, queue)
  redis.call('HSET', 'rq:job:' .. id, 'data', '["workers.worker.run_job",null,["' .. id .. '"],{}]',
    'origin', QUEUE_PREFIX .. queue, 'status', 'queued', 'timeout', -1, 'result_ttl', 0)
end

function rq.delete_job(id)
  redis.call('DEL', 'rq:job:' .. id)
end
