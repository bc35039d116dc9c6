-- One pass of the reconciler. It writes nothing unless there is something to repair or expire.

local MOST_AT_ONCE = 500

local function due(set, before)
  return redis.call('ZRANGEBYSCORE', key(set), '-inf', digits(before), 'LIMIT', 0, MOST_AT_ONCE)
end

-- Finds the queued jobs that are in no queue, which are among the oldest. A worker has taken them out, and either is
-- about to claim them or has died. So only the `suspects`, which the previous sweep missed too, are put back, and the
-- others are added to `orphans`. A second entry would do no harm, since only one claim succeeds.
local function restore_queue(queue, suspects, orphans)
  local missing = redis.call('ZCARD', key('waiting', queue)) - redis.call('LLEN', rq.queue_key(queue))
  if missing <= 0 then
    return
  end
  local lost = {}
  for _, id in ipairs(redis.call('ZRANGE', key('waiting', queue), 0, missing + MOST_AT_ONCE)) do
    if missing > 0 and not redis.call('LPOS', rq.queue_key(queue), id) then
      missing = missing - 1
      table.insert(suspects[id] and lost or orphans, id)
    end
  end
  for index = #lost, 1, -1 do
    push(lost[index], queue, 'LPUSH')
  end
end

-- Returns the time, the jobs whose leases ran out before `lapsed_before`, the orphans to name to the next sweep, and
-- whether more is waiting to expire. `earlier_orphans` are ids with spaces between.
function commands.sweep(lapsed_before, problem, earlier_orphans)
  even_if_full()
  local lost = due('leases', lapsed_before)
  for _, id in ipairs(lost) do
    redis.call('ZREM', key('leases'), id)
    local job = read_job(id)
    if job and job.status == 'running' then
      requeue(job, problem)
    end
  end
  redis.call('ZREMRANGEBYSCORE', key('workers'), '-inf', digits(now))
  local suspects, orphans = {}, {}
  for id in string.gmatch(earlier_orphans, '%S+') do
    suspects[id] = true
  end
  for _, queue in ipairs(QUEUES) do
    restore_queue(queue, suspects, orphans)
    local heads = redis.call('HGETALL', key('heads', queue))
    for index = 1, #heads, 2 do
      promote(queue, heads[index])
    end
  end
  cancel_late_jobs()
  local expired = due('expiring', now)
  for _, entry in ipairs(expired) do
    unlist(string.match(entry, '(%S+) (%S+) (%S+)'))
  end
  return {digits(now), lost, orphans, #expired == MOST_AT_ONCE and 1 or 0}
end

function commands.count_workers()
  return redis.call('ZCOUNT', key('workers'), digits(now), '+inf')
end
