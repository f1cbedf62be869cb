-- Exercises the virtual machine, tables, strings, the collector and the compiler.
-- Each part checks its result against a known value or a second way of getting it.

local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end
assert(fibonacci(28) == 317811)

local composite, primes = {}, 0
for i = 2, 300000 do
  if not composite[i] then
    primes = primes + 1
    for j = i * i, 300000, i do composite[j] = true end
  end
end
assert(primes == 25997)

local words = {}
for i = 1, 30000 do words[i] = string.format("w%05d", i * 7919 % 30000) end
table.sort(words)
for i, word in ipairs(words) do assert(tonumber(word:sub(2)) == i - 1) end
local text = table.concat(words, " ")
local swapped, count = text:gsub("(%a)(%d+)", "%2%1")
assert(count == #words and swapped:gsub("(%d+)(%a)", "%2%1") == text)
assert(text:upper():reverse():lower():reverse() == text)

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end
local function nodes(node)
  return 1 + (node[1] and nodes(node[1]) + nodes(node[2]) or 0)
end
for _ = 1, 10 do assert(nodes(tree(12)) == 8191) end

for i = 1, 5000 do
  local compiled = load(("local x = ... for k = 1, 3 do x = x + %d end return x"):format(i))
  assert(load(string.dump(compiled))(1) == 3 * i + 1)
  assert(string.unpack(">i3", string.pack(">i3", -i)) == -i)
  assert(utf8.codepoint(utf8.char(i * 9)) == i * 9)
end

local series = coroutine.wrap(function()
  for k = 1, math.huge do coroutine.yield(1 / (k * k)) end
end)
local sum = 0
for _ = 1, 100000 do sum = sum + series() end
assert(math.abs(sum - math.pi ^ 2 / 6) < 2e-5)

print(primes, #text, sum)
