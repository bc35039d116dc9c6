-- The reconciler's round. It writes nothing when nothing is amiss.

local MOST_AT_ONCE = 500

local function due(set, before)
  return redis.call('ZRANGEBYSCORE', key(set), '-inf', digits(before), 'LIMIT', 0, MOST_AT_ONCE)
end

-- Finds the queued jobs that are in no queue: a worker took them out and died before its claim. They are among the
-- oldest. If the worker is merely about to claim, the second entry is harmless, since only one claim succeeds.
local function restore_queue(priority)
  local missing = redis.call('ZCARD', key('waiting', priority)) - redis.call('LLEN', queue_key(priority))
  if missing > 0 then
    local oldest = redis.call('ZRANGE', key('waiting', priority), 0, missing + MOST_AT_ONCE)
    local lost = {}
    for _, id in ipairs(oldest) do
      if #lost < missing and not redis.call('LPOS', queue_key(priority), id) then
        table.insert(lost, id)
      end
    end
    for index = #lost, 1, -1 do
      enqueue(lost[index], priority, 'LPUSH')
    end
  end
end

-- Returns the time, the jobs whose leases ran out before `lapsed_before`, and whether more is waiting to expire.
function commands.sweep(lapsed_before, problem)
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
  for _, priority in ipairs(PRIORITIES) do
    restore_queue(priority)
  end
  local expired = due('expiring', now)
  for _, entry in ipairs(expired) do
    unlist(string.match(entry, '(%S+) (%S+) (%S+)'))
  end
  return {digits(now), lost, #expired == MOST_AT_ONCE and 1 or 0}
end

function commands.count_workers()
  return redis.call('ZCOUNT', key('workers'), digits(now), '+inf')
end
