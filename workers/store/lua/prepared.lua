-- The shared tier of the store of prepared things: blobs with their sizes, in the order of their last use.

local function prepared_blob(address)
  return 'prepared:' .. address
end

local function drop_prepared(address)
  local size = redis.call('HGET', key('prepared', 'sizes'), address)
  if size then
    redis.call('DEL', key('blob', prepared_blob(address)))  -- Not UNLINK: the room may be needed at once.
    redis.call('HDEL', key('prepared', 'sizes'), address)
    redis.call('HINCRBY', key('prepared', 'sizes'), 'total', '-' .. size)
  end
  redis.call('ZREM', key('prepared', 'used'), address)
end

-- Drops the thing that has gone unused for longest. Returns nil if there is none.
function commands.evict_prepared()
  even_if_full()
  local oldest = redis.call('ZRANGE', key('prepared', 'used'), 0, 0)[1]
  if oldest then
    drop_prepared(oldest)
    return 1
  end
end

function commands.save_prepared(address, upload, size, most_bytes)
  drop_prepared(address)
  local total = redis.call('HINCRBY', key('prepared', 'sizes'), 'total', 0)
  while total + size > tonumber(most_bytes) and commands.evict_prepared() do
    total = redis.call('HINCRBY', key('prepared', 'sizes'), 'total', 0)
  end
  redis.call('RENAMENX', key('upload', upload), key('blob', prepared_blob(address)))
  redis.call('PERSIST', key('blob', prepared_blob(address)))
  redis.call('HSET', key('prepared', 'sizes'), address, size)
  redis.call('HINCRBY', key('prepared', 'sizes'), 'total', size)
  redis.call('ZADD', key('prepared', 'used'), digits(now), address)
end

-- Returns the name of the thing's blob, if it is there.
function commands.use_prepared(address)
  if redis.call('HEXISTS', key('prepared', 'sizes'), address) == 1 then
    even_if_full()
    redis.call('ZADD', key('prepared', 'used'), digits(now), address)
    return prepared_blob(address)
  end
end

function commands.claim_prepared(address, holder, milliseconds)
  local claim = key('prepared', 'claim', address)
  if (redis.call('GET', claim) or holder) == holder then
    return redis.call('SET', claim, holder, 'PX', milliseconds)
  end
end
