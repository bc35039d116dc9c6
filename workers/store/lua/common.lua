-- Every change to the store is one command of one script, so it happens whole or not at all and costs one disk sync.
-- The files of this folder are joined in the order of `SCRIPT_PARTS` in connection.py. Times are microseconds on Redis's
-- clock, the only one that all hosts share.

local commands = {}

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

local function key(...)
  return 'deepen:' .. table.concat({...}, ':')
end

-- Lua would write a large number with an exponent.
local function digits(number)
  return string.format('%.0f', number)
end

-- Returns the named fields of a hash as a table, or nil if the first is missing.
local function fields_of(hash, ...)
  local names, values, fields = {...}, redis.call('HMGET', hash, ...), {}
  for index, name in ipairs(names) do
    fields[name] = values[index] or nil
  end
  return values[1] and fields or nil
end

-- A full Redis refuses a script only at its first write, and never refuses a delete. Commands that finish accepted
-- work or free memory begin with this, so that a full store drains by itself.
local function even_if_full()
  redis.call('DEL', key('nothing'))
end

local function count(metric, amount)
  redis.call('HINCRBY', key('metrics'), metric, digits(amount or 1))
end

local function observe(histogram, microseconds)
  local bucket = 1
  while BUCKETS_S[bucket] and microseconds > BUCKETS_S[bucket] * 1000000 do
    bucket = bucket + 1
  end
  count(histogram .. ' ' .. (bucket - 1))
  count(histogram .. ' sum', math.max(0, microseconds))
end

function commands.count(amounts)
  even_if_full()
  for metric, amount in pairs(cjson.decode(amounts)) do
    count(metric, amount)
  end
end
