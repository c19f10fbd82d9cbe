"""The tuned kernels as one would write them with NumPy and SciPy, in float64.

Each takes the kernel's parameters and inputs, and returns the outputs to compare.
"""
import numpy as np
import scipy.fft
import scipy.ndimage
import scipy.signal
import scipy.special
from numpy.lib.stride_tricks import sliding_window_view

Arrays = dict[str, np.ndarray]


def as_pairs(z: np.ndarray) -> np.ndarray:
    return z.view(np.float64).reshape(*z.shape, 2)


def fir(p: dict, x: np.ndarray, h: np.ndarray) -> Arrays:
    # Faster than np.convolve and lfilter at this length.
    return {"y": scipy.signal.oaconvolve(x, h)[: len(x)]}


def fft(p: dict, x: np.ndarray) -> Arrays:
    return {"y": as_pairs(scipy.fft.fft(x.view(np.complex128)[..., 0], workers=-1))}


def fft_convolve(p: dict, x: np.ndarray, h: np.ndarray) -> Arrays:
    return {"y": scipy.signal.oaconvolve(x, h)}


def stft(p: dict, x: np.ndarray) -> Arrays:
    frames = sliding_window_view(x, p["frame"])[:: p["hop"]]
    return {"y": as_pairs(scipy.fft.rfft(frames * scipy.signal.get_window("hann", p["frame"]), workers=-1))}


def resample(p: dict, x: np.ndarray) -> Arrays:
    # SciPy's resamplers use other filters. This one shares sines among the taps, as the tuned kernel does.
    half, count = p["half_width"], len(x) * p["up"] // p["down"]
    fraction, centre = np.modf(np.arange(count) * (len(x) / count))
    centre = centre.astype(np.intp)
    padded = np.pad(x, half)
    cosine, sine = np.cos(np.pi / half * fraction), np.sin(np.pi / half * fraction)
    y = np.zeros(count)
    with np.errstate(divide="ignore", invalid="ignore"):
        for m in range(-half, half + 1):
            window = 1 + np.cos(np.pi * m / half) * cosine - np.sin(np.pi * m / half) * sine
            y += (-1) ** m * padded[half - m :][centre] * window / (m + fraction)
        y *= np.sin(np.pi * np.minimum(fraction, 1 - fraction)) / (2 * np.pi)
    return {"y": np.where(fraction == 0, x[centre], y)}


def gaussian2d(p: dict, x: np.ndarray) -> Arrays:
    return {"y": scipy.ndimage.gaussian_filter(x, p["sigma"], mode="constant", radius=p["size"] // 2)}


def conv3x3(p: dict, x: np.ndarray, w: np.ndarray) -> Arrays:
    patches = sliding_window_view(np.pad(x, ((0, 0), (1, 1), (1, 1))), (3, 3), axis=(1, 2))
    return {"y": np.tensordot(w, patches, ((1, 2, 3), (0, 3, 4)))}


def unet(p: dict, x: np.ndarray, **w: np.ndarray) -> Arrays:
    def layer(image: np.ndarray, name: str) -> np.ndarray:
        return np.maximum(conv3x3(p, image, w[name])["y"], 0)

    def pool(image: np.ndarray) -> np.ndarray:
        rows = np.maximum(image[:, ::2], image[:, 1::2])
        return np.maximum(rows[:, :, ::2], rows[:, :, 1::2])

    def join(small: np.ndarray, skip: np.ndarray) -> np.ndarray:
        return np.concatenate([small.repeat(2, 2).repeat(2, 1), skip])

    first = layer(x, "w1")
    second = layer(pool(first), "w2")
    decoded = layer(join(layer(pool(second), "w3"), second), "w4")
    return conv3x3(p, join(decoded, first), w["w5"])


def mlp_sgd(p: dict, x: np.ndarray, target: np.ndarray, w1: np.ndarray, w2: np.ndarray) -> Arrays:
    w1, w2 = w1.copy(), w2.copy()
    for _ in range(p["steps"]):
        hidden = np.maximum(x @ w1, 0)
        error = 2 * (hidden @ w2 - target)
        dw1 = x.T @ ((error @ w2.T) * (hidden > 0))
        w2 -= p["rate"] * (hidden.T @ error)
        w1 -= p["rate"] * dw1
    return {"loss": np.sum(error**2) / 4, "y": np.maximum(x @ w1, 0) @ w2, "w1": w1, "w2": w2, "dw1": dw1}


def dense_gradients(parts: list[np.ndarray], x: np.ndarray, labels: np.ndarray) -> tuple[float, list[np.ndarray]]:
    values = [x]
    for w, bias in zip(parts[::2], parts[1::2]):
        z = values[-1] @ w + bias
        values.append(np.maximum(z, 0))
    logs = scipy.special.log_softmax(z, axis=1)
    chosen = np.arange(len(x)), labels
    error = np.exp(logs)
    error[chosen] -= 1
    error /= len(x)
    gradients: list[np.ndarray] = []
    for layer in reversed(range(len(parts) // 2)):
        gradients[:0] = values[layer].T @ error, error.sum(0)
        if layer:
            error = (error @ parts[2 * layer].T) * (values[layer] > 0)
    return -logs[chosen].mean(), gradients


def dense_adam(p: dict, x: np.ndarray, labels: np.ndarray, weights: np.ndarray, order: np.ndarray) -> Arrays:
    weights, labels = weights.copy(), labels.astype(np.intp)
    shapes = [shape for pair in zip(p["layers"], p["layers"][1:]) for shape in (pair, pair[1:])]
    parts = [part.reshape(shape) for part, shape in zip(np.split(weights, np.cumsum([np.prod(s) for s in shapes])), shapes)]
    means, squares = [np.zeros(s) for s in shapes], [np.zeros(s) for s in shapes]
    losses = []
    for step, batch in enumerate(order.astype(np.intp).reshape(-1, p["batch"]), 1):
        loss, gradients = dense_gradients(parts, x[batch], labels[batch])
        losses.append(loss)
        for w, g, m, v in zip(parts, gradients, means, squares):
            m *= 0.9
            m += 0.1 * g
            v *= 0.999
            v += 0.001 * g * g
            w -= p["rate"] / (1 - 0.9**step) * m / (np.sqrt(v / (1 - 0.999**step)) + 1e-8)
    return {"epoch_losses": np.reshape(losses, (p["epochs"], -1)).mean(1), "weights": weights}


def rmsnorm(p: dict, x: np.ndarray, weight: np.ndarray) -> Arrays:
    return {"y": x / np.sqrt(np.mean(x * x, axis=1, keepdims=True) + p["epsilon"]) * weight}


def layernorm(p: dict, x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> Arrays:
    return {"y": rmsnorm(p, x - x.mean(axis=1, keepdims=True), weight)["y"] + bias}


def masked_softmax(p: dict, x: np.ndarray) -> Arrays:
    rows, columns = x.shape
    kept = np.arange(columns) <= np.arange(rows)[:, None] % columns
    return {"y": scipy.special.softmax(np.where(kept, x, -np.inf), axis=1)}


def swiglu(p: dict, x: np.ndarray, up: np.ndarray) -> Arrays:
    return {"y": up * x * scipy.special.expit(x)}


def gelu_residual(p: dict, x: np.ndarray, residual: np.ndarray) -> Arrays:
    return {"y": residual + 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x * x * x)))}


def rope(p: dict, x: np.ndarray, cos: np.ndarray, sin: np.ndarray) -> Arrays:
    first, second = np.split(x, 2, axis=1)
    return {"y": np.concatenate([first * cos - second * sin, first * sin + second * cos], axis=1)}


def attention(p: dict, q: np.ndarray, k: np.ndarray, v: np.ndarray) -> Arrays:
    grouped = q.reshape(p["batch"], p["kv_heads"], -1, p["queries"], p["channels"]) / np.sqrt(p["channels"])
    scores = grouped @ k[:, :, None].swapaxes(-1, -2)
    scores += np.triu(np.full((p["queries"], p["keys"]), -np.inf), p["keys"] - p["queries"] + 1)
    return {"y": (scipy.special.softmax(scores, axis=-1) @ v[:, :, None]).reshape(*q.shape[:3], -1)}


def gemm(p: dict, a: np.ndarray, b: np.ndarray) -> Arrays:
    return {"y": a @ b}


def garch(p: dict, returns: np.ndarray, theta: np.ndarray) -> Arrays:
    omega, alpha, beta = theta[0]
    squares = returns * returns

    def recur(drive: np.ndarray, first: np.ndarray | float) -> np.ndarray:
        shifted = np.empty_like(drive)
        shifted[:, 0], shifted[:, 1:] = first, drive[:, :-1]
        return scipy.signal.lfilter([1], [1, -beta], shifted)

    h = recur(omega + alpha * squares, squares.mean(1))
    ratio = squares / h
    slope = (1 - ratio) / (2 * h)
    gradient = [(slope * recur(drive, 0)).sum(1) for drive in (np.ones_like(h[:1]), squares, h)]
    return {"nll": (np.log(2 * np.pi * h) + ratio).sum(1)[:, None] / 2, "gradient": np.stack(gradient, 1)[:, None]}


def rolling_sum_squares(p: dict, x: np.ndarray) -> Arrays:
    running = np.zeros((len(x), p["n"] + 1))
    np.cumsum(x * x, axis=1, out=running[:, 1:])
    return {"y": running[:, p["window"] :] - running[:, : -p["window"]]}
