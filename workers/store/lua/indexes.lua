-- An index lists one owner's stored problems or models. Together they count against the owner's quota.

local SMALLEST_CHARGE = 1024  -- For Redis's own bookkeeping.

local function charge_for(entry)
  return math.max(cjson.decode(entry).bytes, SMALLEST_CHARGE)
end

-- Format 1 kept no total, so it is added up when it is missing.
function commands.stored_bytes(owner)
  local total = tonumber(redis.call('HGET', key('stored'), owner))
  if not total then
    total = 0
    for _, kind in ipairs({'problems', 'models'}) do
      local entries = redis.call('HGETALL', key(kind, owner))
      for index = 2, #entries, 2 do
        total = total + charge_for(entries[index])
      end
    end
  end
  return total
end

-- Returns nil if the entry would take the owner beyond `most_bytes`.
function commands.add_entry(kind, owner, blob, upload, entry, most_bytes)
  if redis.call('HEXISTS', key(kind, owner), blob) == 1 then
    discard(upload)
    return 1
  end
  local total = commands.stored_bytes(owner) + charge_for(entry)
  if most_bytes and total > tonumber(most_bytes) then
    return discard(upload)
  end
  keep(upload, blob)
  redis.call('HSET', key(kind, owner), blob, entry)
  redis.call('HSET', key('stored'), owner, digits(total))
  return 1
end

function commands.remove_entry(kind, owner, blob)
  local entry = redis.call('HGET', key(kind, owner), blob)
  if not entry then
    return nil
  end
  local total = commands.stored_bytes(owner) - charge_for(entry)
  redis.call('HDEL', key(kind, owner), blob)
  release(blob)
  if total > 0 then
    redis.call('HSET', key('stored'), owner, digits(total))
  else
    redis.call('HDEL', key('stored'), owner)
  end
  return 1
end
