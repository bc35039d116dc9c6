-- Finished jobs that wait to be sent to their webhooks, each scored by the time of its next try.

local function postpone(id, seconds)
  redis.call('ZADD', key('deliveries'), 'XX', digits(now + seconds * 1000000), id)
end

-- Takes up to `most` that are due. They come due again after `seconds`, in case their sender dies.
function commands.take_deliveries(most, seconds)
  even_if_full()
  local ids = redis.call('ZRANGEBYSCORE', key('deliveries'), '-inf', digits(now), 'LIMIT', 0, most)
  for _, id in ipairs(ids) do
    postpone(id, seconds)
  end
  return ids
end

function commands.retry_delivery(id, seconds)
  even_if_full()
  if redis.call('EXISTS', key('delivery', id)) == 1 then
    redis.call('HINCRBY', key('delivery', id), 'failed_tries', 1)
    postpone(id, seconds)
    count('webhooks retried')
  end
end

function commands.end_delivery(id, outcome)
  drop_delivery(id)
  count('webhooks ' .. outcome)
end
