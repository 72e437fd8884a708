-- Asks for the paths in the file PATHS, one after the other, and counts the answers that are errors.
local requests, last = {}, 0

function init()
  for path in io.lines(os.getenv("PATHS")) do requests[#requests + 1] = wrk.format("GET", path) end
end

function request()
  last = last % #requests + 1
  return requests[last]
end

function done(summary)
  local served = summary.requests - summary.errors.status
  print(string.format('{"per_second":%f,"refused":%d}', served / summary.duration * 1e6, summary.errors.status))
end
