-- Large content is a list of chunks. It arrives as an upload, which expires, and then lives while anything holds it.

local UPLOAD_TTL_S = 600

function commands.append(upload, chunk, ignore_full)
  if ignore_full == '1' then
    even_if_full()
  end
  local chunks = redis.call('RPUSH', key('upload', upload), chunk)
  redis.call('EXPIRE', key('upload', upload), UPLOAD_TTL_S)
  return chunks
end

local function hold(blob)
  redis.call('HINCRBY', key('holders'), blob, 1)
end

local function release(blob)
  if redis.call('HINCRBY', key('holders'), blob, -1) <= 0 then
    redis.call('HDEL', key('holders'), blob)
    redis.call('UNLINK', key('blob', blob))
  end
end

local function discard(upload)
  redis.call('UNLINK', key('upload', upload))
end

local function keep(upload, blob)
  if redis.call('RENAMENX', key('upload', upload), key('blob', blob)) == 1 then
    redis.call('PERSIST', key('blob', blob))
  else
    discard(upload)
  end
  hold(blob)
end
