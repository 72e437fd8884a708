-- wrk script: every request is a new ~600-byte event, signed as it is sent with the
-- libcrypto that wrk already links, so a run neither repeats ids nor outlives its timestamps.
local ffi = require("ffi")
ffi.cdef [[
  void *HMAC_CTX_new(void);
  const void *EVP_sha256(void);
  int HMAC_Init_ex(void *ctx, const char *key, int len, const void *md, void *engine);
  int HMAC_Update(void *ctx, const char *data, size_t len);
  int HMAC_Final(void *ctx, void *out, unsigned *len);
  int RAND_bytes(void *out, int len);
  int clock_gettime(int clock, int64_t *time);
]]
local C, secret = ffi.C, assert(os.getenv("SECRET"), "set SECRET")
local ctx, words = C.HMAC_CTX_new(), ffi.new("int32_t[8]")
C.HMAC_Init_ex(ctx, secret, #secret, C.EVP_sha256(), nil)

local function sign(text)
  C.HMAC_Init_ex(ctx, nil, 0, nil, nil)
  C.HMAC_Update(ctx, text, #text)
  C.HMAC_Final(ctx, words, nil)
  local hex = {}
  for i = 0, 7 do hex[i + 1] = bit.tohex(bit.bswap(words[i])) end -- little-endian host
  return table.concat(hex)
end

local EVENT = '{"id":"evt_%s","object":"event","type":"payment.succeeded","created":%d,"livemode":false,'
  .. '"data":{"object":{"id":"pay_%s","object":"payment","amount":12900,"amount_captured":12900,'
  .. '"amount_refunded":0,"currency":"RON","status":"succeeded","customer":"cus_4f9a1c7e2b8d6053",'
  .. '"description":"Annual subscription, standard plan","payment_method":{"type":"card","brand":"visa",'
  .. '"last4":"4242","exp_month":12,"exp_year":2030,"country":"RO"},"metadata":{"order_id":"ord_%s",'
  .. '"channel":"web"}}},"request":{"id":"req_8c1d5e7a90b3"}}'

local head, run, sent = nil, nil, 0

function init()
  head = ("POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"):format(wrk.path, wrk.headers.Host)
  C.RAND_bytes(words, 8)
  run = bit.tohex(words[0])
  math.randomseed(words[1])
end

function request()
  sent = sent + 1
  -- The random prefix scatters ids over the unique index, as real ones do.
  local id, now = bit.tohex(math.random(0, 2 ^ 31 - 1)) .. run .. bit.tohex(sent), os.time()
  local body = EVENT:format(id, now, id, id)
  return ("%sMonedo-Signature: t=%d,v1=%s\r\nContent-Length: %d\r\n\r\n%s")
    :format(head, now, sign(now .. "." .. body), #body, body)
end

-- With RATE, each request waits for its own slot. Slots missed in a stall are caught up.
local rate = tonumber(os.getenv("RATE"))
if rate then
  local MONOTONIC, time, slot = 1, ffi.new("int64_t[2]"), nil
  function delay()
    C.clock_gettime(MONOTONIC, time)
    local now = tonumber(time[0]) * 1e3 + tonumber(time[1]) / 1e6
    slot = (slot or now) + 1e3 / rate
    return math.max(0, math.floor(slot - now))
  end
end

function done(summary, latency)
  local e = summary.errors
  print(('{"per_second":%.0f,"p99_ms":%.2f,"requests":%d,"failures":%d}'):format(
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, summary.requests,
    e.status + e.connect + e.read + e.write + e.timeout))
end
