"""SOAP: Adam, run along the principal axes of each layer's gradients.

The board's inputs are strongly correlated, which holds plain Adam back; turning the axes undoes that.
"""

import numpy as np

from bots.network import Floats, Network

MOMENTUM = 0.9
MEMORY = 0.99
WEIGHT_DECAY = 0.02
STEPS_PER_SAMPLE = 4
STEPS_PER_TURN = 80


class Optimiser:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.steps = 0
        self.state: list[dict[str, Floats]] = [
            {
                "mean": np.zeros_like(layer),
                "square": np.zeros_like(layer),
                "row_spread": np.zeros((len(layer),) * 2, np.float32),
                "column_spread": np.zeros((layer.shape[1],) * 2, np.float32),
                "row_axes": np.eye(len(layer), dtype=np.float32),
                "column_axes": np.eye(layer.shape[1], dtype=np.float32),
            }
            for layer in network.layers
        ]

    def step(self, gradients: list[Floats], rate: float) -> None:
        self.steps += 1
        unbias = (1 - MEMORY**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        for layer, gradient, state in zip(self.network.layers, gradients, self.state, strict=True):
            if self.steps % STEPS_PER_SAMPLE == 1:
                state["row_spread"] += 0.02 * (gradient @ gradient.T - state["row_spread"])
                state["column_spread"] += 0.02 * (gradient.T @ gradient - state["column_spread"])
            if self.steps % STEPS_PER_TURN == 1 or self.steps in (9, 25):
                self._turn_axes(state)
            turned = state["row_axes"].T @ gradient @ state["column_axes"]
            # The offset keeps idle weights' averages clear of denormal numbers, which are very slow.
            turned += 1e-15
            state["mean"] += (1 - MOMENTUM) * (turned - state["mean"])
            state["square"] += (1 - MEMORY) * (turned * turned - state["square"])
            update = state["mean"] / (np.sqrt(state["square"]) + 1e-8)
            update *= rate * unbias
            layer *= 1 - rate * WEIGHT_DECAY
            layer -= state["row_axes"] @ update @ state["column_axes"].T

    @staticmethod
    def _turn_axes(state: dict[str, Floats]) -> None:
        changes = []
        for side in ("row", "column"):
            spread = state[f"{side}_spread"]
            spread[np.abs(spread) < 1e-25] = 0
            axes = np.linalg.eigh(spread)[1].astype(np.float32)
            axes[np.abs(axes) < 1e-9] = 0
            changes.append(state[f"{side}_axes"].T @ axes)
            state[f"{side}_axes"] = axes
        rows, columns = changes
        floor = np.float32(1e-12)
        state["mean"] = rows.T @ state["mean"] @ columns
        state["square"] = (rows.T**2 + floor) @ state["square"] @ (columns**2 + floor)
