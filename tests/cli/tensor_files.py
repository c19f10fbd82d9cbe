"""Writes tensors in the formats that replay blocks read."""
import hashlib
import io
import json

import numpy as np
from support import Scenario, findings


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def npz(save=np.savez, **arrays):
    buffer = io.BytesIO()
    save(buffer, **arrays)
    return buffer.getvalue()


def safetensors(**tensors):
    """Each is given as (the format's name of its type, its shape, its bytes)."""
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (kind, shape, content) in tensors.items():
        header[name] = {"dtype": kind, "shape": list(shape), "data_offsets": [len(data), len(data) + len(content)]}
        data += content
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


class BlockScenario(Scenario):
    def audit(self, block, *flags, beside=None, **options):
        """The status of each replay claim."""
        self.write("receipt.json", {**(beside or {}), "replay": block})
        self.receipt = self.check("receipt.json", *flags, **options)["receipt.json"]
        return [check["status"] for check in self.receipt["checks"] if check["rule"].startswith("replay/")]

    def pin(self, name, content):
        self.write(name, content)
        return {"file": name, "sha256": hashlib.sha256(content).hexdigest()}

    def block(self, formula, inputs, outputs, precision="fp64", **members):
        """Saves the arrays. Without a formula, `members` name the reference."""

        def saved(array):
            content = npy(array)
            return self.pin(hashlib.sha256(content).hexdigest()[:16] + ".npy", content)

        return {
            **({"formula": formula} if formula else {}),
            "precision": precision,
            "inputs": {name: saved(array) for name, array in inputs.items()},
            "claims": [{"output": name, **saved(array)} for name, array in outputs.items()],
            **members,
        }

    def flagged(self):
        return [f for f in findings(self.receipt, "replay/") if f["rule"] != "replay/formula"]

    def only(self, rule, severity):
        (finding,) = self.flagged()
        self.assertEqual((finding["rule"], finding["severity"]), (rule, severity), finding["message"])
        return finding
