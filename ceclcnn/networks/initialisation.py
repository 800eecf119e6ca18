"""Starting weights for the papers' networks, for which the papers give no rule."""

from torch import nn


def initialise_for_relu(*layers: nn.Conv1d | nn.Conv2d | nn.Linear) -> None:
    """He's weights. Under PyTorch's default the signal shrinks at each of eleven layers and all
    glyphs get nearly the same code, so training idles for hundreds of steps.
    """
    for layer in layers:
        assert layer.bias is not None
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.bias)
