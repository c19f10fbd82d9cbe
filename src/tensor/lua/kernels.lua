
-- The built-in kernels that are short as formulas. Written out, they have gradients and a tolerance for each element.
local written_out = {}

function written_out.gemm(p) return (matmul(p.a, p.b)) end
function written_out.swiglu(p) return p.up * silu(p.x) end
function written_out.gelu_residual(p) return p.residual + gelu_tanh(p.x) end
function written_out.rmsnorm(p) return p.weight * p.x / sqrt(mean(p.x ^ 2, -1) + (p.epsilon or 1e-5)) end

function written_out.layernorm(p)
  return written_out.rmsnorm {x = p.x - mean(p.x, -1), weight = p.weight, epsilon = p.epsilon} + p.bias
end

function written_out.masked_softmax(p)
  local columns = shape(p.x, -1)
  return (softmax(where(greater(arange(columns), expand_dims(arange(shape(p.x, -2)) % columns, -1)), -inf, p.x)))
end

function written_out.rope(p)
  local half = shape(p.x, -1) // 2
  local a, b = slice(p.x, -1, 0, half), slice(p.x, -1, half)
  return (concatenate({a * p.cos - b * p.sin, a * p.sin + b * p.cos}, -1))
end

function written_out.attention(p)
  local batch, heads, queries, channels = images(p.q)
  local _, shared, keys = images(p.k)
  local q = reshape(p.q, {batch, shared, -1, channels})
  local hidden = greater(arange(keys), expand_dims(arange(shape(q, 2)) % queries + keys - queries, -1))
  local weights = softmax(where(hidden, -inf, matmul(q, swapaxes(p.k, -1, -2)) / math.sqrt(channels)))
  return (reshape(matmul(weights, p.v), {batch, heads, queries, -1}))
end

function kernel(name, arguments, output)
  need(type(name) == "string" and type(arguments) == "table", "it takes a name and a table, as in kernel('fib', {n = 9})")
  if written_out[name] and (output or "y") == "y" then return (written_out[name](arguments)) end
  return (primitive.kernel(name, arguments, output))
end
