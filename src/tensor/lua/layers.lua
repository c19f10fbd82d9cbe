
-- The layers of neural networks, as PyTorch defines them.

function relu(x) return (maximum(x, 0)) end
function silu(x) return x * sigmoid(x) end
function softplus(x) return maximum(x, 0) + log1p(exp(-abs(x))) end
function gelu(x) return x * (1 + erf(x / math.sqrt(2))) / 2 end
function gelu_tanh(x) return x * (1 + tanh(math.sqrt(2 / pi) * (x + 0.044715 * x ^ 3))) / 2 end

local function pair(value, default)
  value = as_list(value or default)
  need(is_whole(value[1]) and is_whole(value[2] or 0), "sizes, strides and paddings are whole numbers")
  return value[1], value[2] or value[1]
end

local function images(x)
  if ndim(x) ~= 4 then need(false, "the shape " .. show(shape(x)) .. " needs four axes") end
  return table.unpack(shape(x))
end

-- Where each tap of a filter falls in images [n, c, h, w], and where it is kept in [c, taps, n, rows, columns].
local function taps_of(extents, height, width, stride)
  local n, c, h, w = table.unpack(extents)
  local down, across = pair(stride, 1)
  need(down > 0 and across > 0 and height <= h and width <= w, "the filter does not fit the images " .. show(extents))
  local rows, columns = (h - height) // down + 1, (w - width) // across + 1
  local part, area, in_image, in_taps = {c, n, rows, columns}, rows * columns, {}, {}
  for tap = 0, height * width - 1 do
    in_image[tap + 1] = {part, {h * w, c * h * w, down * w, across}, tap // width * w + tap % width}
    in_taps[tap + 1] = {part, {height * width * n * area, area, columns, 1}, tap * n * area}
  end
  return in_image, in_taps, {c, height * width, n, rows, columns}
end

local function moved(x, from, extents, to, overlaps)
  local parts = {}
  for i, layout in ipairs(from) do parts[i] = primitive.view(x, layout) end
  return (primitive.place(extents, parts, to, overlaps))
end

local function patches(x, height, width, stride)
  images(x)
  local in_image, in_taps, extents = taps_of(shape(x), height, width, stride)
  return (moved(x, in_image, extents, in_taps))
end

-- x is [n, in, h, w] and the filters are [out, in / groups, kh, kw].
function conv2d(x, filters, stride, padding, groups)
  local outputs, depth, height, width = images(filters)
  local above, beside = pair(padding, 0)
  groups = groups or 1
  if select(2, images(x)) ~= depth * groups or outputs % groups ~= 0 then
    need(false, "filters of the shape " .. show(shape(filters)) .. " do not fit the images " .. show(shape(x)))
  end
  local taps = patches(pad(pad(x, 2, above, above), 3, beside, beside), height, width, stride)
  local y = matmul(reshape(filters, {groups, outputs // groups, -1}), reshape(taps, {groups, depth * height * width, -1}))
  return (swapaxes(reshape(y, spliced(shape(taps), 1, 2, {outputs})), 0, 1))
end

-- x is [n, in, length] and the filters are [out, in / groups, taps].
function conv1d(x, filters, stride, padding, groups)
  return (squeeze(conv2d(expand_dims(x, 2), expand_dims(filters, 2), {1, stride or 1}, {0, padding or 0}, groups), 2))
end

-- x is [n, in, h, w] and the filters are [in, out, kh, kw].
function conv_transpose2d(x, filters, stride, padding)
  local n, _, h, w = images(x)
  local depth, outputs, height, width = images(filters)
  local down, across = pair(stride, 1)
  local above, beside = pair(padding, 0)
  local whole = {n, outputs, (h - 1) * down + height, (w - 1) * across + width}
  local in_image, in_taps = taps_of(whole, height, width, stride)
  local taps = matmul(reshape(filters, {depth, -1}).T, reshape(swapaxes(x, 0, 1), {shape(x, 1), -1}))
  local y = moved(taps, in_taps, whole, in_image, true)
  return (slice(slice(y, 2, above, whole[3] - above), 3, beside, whole[4] - beside))
end

local function pooling(reduce)
  return function(x, window, stride)
    local height, width = pair(window)
    return (swapaxes(squeeze(reduce(patches(x, height, width, stride or window), 1), 1), 0, 1))
  end
end

max_pool2d, avg_pool2d = pooling(max), pooling(mean)
