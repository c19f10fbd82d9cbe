"""Tensor files as people save them."""
import pickle

import numpy as np
from tensor_files import BlockScenario, npy, npz, safetensors

VALUES = [1.5, -0.25, 2**-9, 448]
BITS = {
    "fp8_e4m3": ("F8_E4M3", np.array([0x3C, 0xA8, 0x01, 0x7E], "u1")),
    "fp8_e5m2": ("F8_E5M2", np.array([0x3E, 0xB4, 0x18, 0x5F], "u1")),
    "bf16": ("BF16", (np.array(VALUES, "f4").view("u4") >> 16).astype("u2")),
    "fp16": ("F16", np.array(VALUES, "f2")),
}


class Files(BlockScenario):
    def read(self, name, content, values=VALUES, **keys):
        """Whether the file holds the values."""
        inputs = {"x": {**self.pin(name, content), **keys}}
        (status,) = self.audit({"formula": "y = x", "precision": "fp64", "inputs": inputs, "claims": [{"output": "y", "values": values}]})
        return status

    def test_narrow_floats(self):
        for dtype, (code, bits) in BITS.items():
            self.assertEqual(self.read("t.safetensors", safetensors(x=(code, [4], bits.tobytes()))), "verified", dtype)
            self.assertEqual(self.read("t.npy", npy(bits), dtype=dtype), "verified", dtype)
            self.assertEqual(self.read("t.bin", bits.tobytes(), dtype=dtype, shape=[2, 2]), "verified", dtype)

    def test_integers_and_flags(self):
        for code in ("i1", "u1", "i2", "u2", ">i4", "u4", "i8", "u8", "?"):
            array = np.array([0, 1, -3, 100]).astype(code)
            self.assertEqual(self.read("t.npy", npy(array), array.astype(float).tolist()), "verified", code)

    def test_members(self):
        a, b = np.array(VALUES), np.arange(4.0)
        both = {"t.npz": npz(a=a, b=b), "z.npz": npz(np.savez_compressed, a=a, b=b),
                "t.safetensors": safetensors(b=("F64", [4], b.tobytes()), a=("F64", [4], a.tobytes()))}
        for name, content in both.items():
            self.assertEqual(self.read(name, content, tensor="a"), "verified", name)
            self.assertEqual(self.read(name, content, tensor="b"), "refuted", name)
            for keys, message in (({}, "`tensor` must name one"), ({"tensor": "c"}, "but no `c`")):
                self.assertEqual(self.read(name, content, **keys), "unverifiable")
                self.assertIn(message, self.only("replay/pinned-file", "error")["message"])

    def test_a_header_is_any_python_literal(self):
        for header in ('{"descr": "<f8", "fortran_order": False, "shape": (4,)}', "{'shape':(2L, 2L),'fortran_order':False,'descr':'<f8'}"):
            content = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + np.array(VALUES).tobytes()
            self.assertEqual(self.read("t.npy", content), "verified", header)

    def test_an_unsupported_file_refutes_nothing(self):
        files = {
            "t.pt": (pickle.dumps(VALUES), "safetensors.torch.save_file"),
            "t.bin": (npz(**{"archive/data.pkl": np.zeros(1)}), "never loaded"),
            "t.h5": (b"\x89HDF\r\n\x1a\n" + bytes(24), "it is not a .npy"),
            "c.npy": (npy(np.array(VALUES, complex)), "`c16` is not supported"),
            "o.npy": (npy(np.array(VALUES, object)), "`O` is not supported"),
            "t.safetensors": (safetensors(x=("F4", [4], bytes(2))), "`F4` is not supported"),
        }
        for name, (content, message) in files.items():
            self.assertEqual(self.read(name, content), "unverifiable")
            self.assertIn(message, self.only("replay/pinned-file", "warning")["message"])
            self.assertNotEqual(self.receipt["verdict"], "refuted")

    def test_no_cut_of_a_file_is_read(self):
        for suffix, whole in (("npz", npz(x=np.array(VALUES))[:-100]), ("safetensors", safetensors(x=("F64", [4], np.array(VALUES).tobytes())))):
            inputs = [{"x": self.pin(f"{n}.{suffix}", whole[:n])} for n in range(0, len(whole), 3)]
            blocks = [{"formula": "y = x", "precision": "fp64", "inputs": x, "claims": [{"output": "y", "values": VALUES}]} for x in inputs]
            self.assertEqual(set(self.audit(blocks)), {"unverifiable"})

    def test_a_small_file_that_unpacks_beyond_the_budget(self):
        self.write("benchaudit.toml", "[thresholds]\nreplay_memory_mb = 1\n")
        for array in (np.zeros(1 << 18), np.zeros(1 << 18, bool)):
            self.assertEqual(self.read("t.npz", npz(np.savez_compressed, x=array)), "unverifiable")
            self.only("replay/over-budget", "warning")
