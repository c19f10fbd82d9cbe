
-- einsum, as transpositions and matrix products. An operand is {tensor, labels}.

local function position_in(labels, label)
  for i, other in ipairs(labels) do
    if other == label then return i end
  end
end

-- "..." becomes the labels n, ..., 2, 1, so that these axes line up from the end.
local function expanded(letters, axes)
  local first = position_in(letters, ".")
  if not first then return letters end
  need(letters[first + 1] == "." and letters[first + 2] == ".", "an ellipsis has three dots")
  local labels = {}
  for label = axes - (#letters - 3), 1, -1 do labels[#labels + 1] = label end
  return (spliced(letters, first, first + 2, labels))
end

-- The operand with its axes in the order of `labels`. A label that it has twice gives the diagonal.
local function arranged(operand, labels)
  local own = shape(operand.tensor)
  local own_strides, extents, strides = strides_of(own), {}, {}
  for i, label in ipairs(operand.labels) do
    local at = position_in(labels, label)
    extents[at], strides[at] = own[i], (strides[at] or 0) + own_strides[i]
  end
  return (primitive.view(operand.tensor, {extents, strides, 0}))
end

-- Sums over the labels that `is_kept` turns down.
local function reduced(operand, is_kept)
  local kept, summed = {}, {}
  for i, label in ipairs(operand.labels) do
    if position_in(operand.labels, label) == i then table.insert(is_kept(label) and kept or summed, label) end
  end
  if #kept == #operand.labels then return operand end
  local x = arranged(operand, spliced(kept, #kept + 1, #kept, summed))
  local extents = spliced(shape(x), #kept + 1, ndim(x), {})
  if summed[1] then x = reshape(sum(reshape(x, {product(extents), -1}), 1), extents) end
  return {tensor = x, labels = kept}
end

local function contracted(a, b, is_needed, extent_of)
  a = reduced(a, function(label) return is_needed(label) or position_in(b.labels, label) end)
  b = reduced(b, function(label) return is_needed(label) or position_in(a.labels, label) end)
  local batch, rows, inner, columns = {}, {}, {}, {}
  for _, label in ipairs(a.labels) do
    table.insert(not position_in(b.labels, label) and rows or is_needed(label) and batch or inner, label)
  end
  for _, label in ipairs(b.labels) do
    if not position_in(a.labels, label) then table.insert(columns, label) end
  end
  local function joined(groups)
    local labels, extents, sizes = {}, {}, {}
    for i, group in ipairs(groups) do
      sizes[i] = 1
      for _, label in ipairs(group) do
        labels[#labels + 1], extents[#labels + 1], sizes[i] = label, extent_of[label], sizes[i] * extent_of[label]
      end
    end
    return labels, extents, sizes
  end
  local function matrices(operand, groups)
    local labels, extents, sizes = joined(groups)
    return (reshape(broadcast_to(arranged(operand, labels), extents), sizes))
  end
  local left, right = matrices(a, {batch, rows, inner}), matrices(b, {batch, inner, columns})
  local labels, extents = joined {batch, rows, columns}
  return {tensor = reshape(inner[1] and matmul(left, right) or left * right, extents), labels = labels}
end

function einsum(subscripts, ...)
  local tensors, terms, result = {...}, {{}}, nil
  need(type(subscripts) == "string", "the subscripts come first, as in einsum('ij,jk->ik', a, b)")
  for _, letter in ipairs(primitive.letters(subscripts)) do
    if letter == "," then
      table.insert(terms, {})
    elseif letter == ">" then
      result = {}
    elseif letter ~= " " and letter ~= "-" then
      table.insert(result or terms[#terms], letter)
    end
  end
  need(#terms == #tensors, "the subscripts name " .. #terms .. " tensors, but " .. #tensors .. " are given")

  local operands, extent_of, uses, unnamed = {}, {}, {}, 0
  for i, x in ipairs(tensors) do
    local extents, labels = shape(x), expanded(terms[i], ndim(x))
    need(#labels == #extents, "the subscripts " .. show(terms[i]) .. " do not fit the shape " .. show(extents))
    for axis, label in ipairs(labels) do
      local known, extent = extent_of[label] or 1, extents[axis]
      local fits = known == extent or position_in(labels, label) == axis and (known == 1 or extent == 1)
      if not fits then need(false, "`" .. label .. "` is " .. known .. " long, but " .. extent .. " in " .. show(extents)) end
      extent_of[label], uses[label] = math.max(known, extent), (uses[label] or 0) + 1
      if type(label) == "number" then unnamed = math.max(unnamed, label) end
    end
    operands[i] = {tensor = x, labels = labels}
  end
  if not result then
    result = {".", ".", "."}
    for _, letter in ipairs(primitive.letters "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") do
      if uses[letter] == 1 then table.insert(result, letter) end
    end
  end
  result = expanded(result, unnamed + #result - 3)
  for i, label in ipairs(result) do
    need(uses[label] and position_in(result, label) == i, "`" .. label .. "` in the result is repeated or in no operand")
  end

  local so_far = operands[1]
  for i = 2, #operands do
    local function is_needed(label)
      for later = i + 1, #operands do
        if position_in(operands[later].labels, label) then return true end
      end
      return position_in(result, label)
    end
    so_far = contracted(so_far, operands[i], is_needed, extent_of)
  end
  return (arranged(reduced(so_far, function(label) return position_in(result, label) end), result))
end
