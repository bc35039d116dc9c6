-- An online agent is one hash. Its count of steps fences every write, so of two requests for one step only one counts.

function commands.save_agent(agent, steps_before, ttl_s, changes)
  if (redis.call('HGET', agent, 'steps') or '') ~= steps_before then
    return 0
  end
  for field, value in pairs(cjson.decode(changes)) do
    redis.call('HSET', agent, field, value)
  end
  redis.call('EXPIRE', agent, ttl_s)
  return 1
end
