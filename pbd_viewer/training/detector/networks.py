"""The two networks. Each is the first three stages of an ImageNet ResNet-18 and a small decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pbd_viewer.core.detection.scope import Content

IMAGENET_WEIGHTS = "timm/resnet18.tv_in1k"


def _layer(inputs: int, outputs: int, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    )


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class _Block(nn.Module):
    """He et al. 2016, with the names that the published weights use."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        self.downsample: nn.Module = nn.Identity()
        if stride > 1:
            self.downsample = nn.Sequential(
                nn.Conv2d(inputs, outputs, 1, 2, bias=False), nn.BatchNorm2d(outputs)
            )

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())) + self.downsample(x)).relu_()


class Backbone(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128), _Block(128, 128))
        self.layer3 = nn.Sequential(_Block(128, 256), _Block(256, 256))

    def load_imagenet(self) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        weights = load_file(hf_hub_download(IMAGENET_WEIGHTS, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].sum(dim=1, keepdim=True)
        self.load_state_dict(weights, strict=False)

    def freeze_stem(self) -> None:
        """The first layer soon settles, and its gradient is a quarter of a step's cost."""
        self.conv1.requires_grad_(False)
        self.bn1.requires_grad_(False).eval()

    def fold_stem(self) -> None:
        """The same first layer over 2 × 2 blocks as four channels, which is a little quicker in 8 bits."""
        folded = nn.Conv2d(4, 64, 4, bias=False)
        folded.weight.data = functional.pixel_unshuffle(
            functional.pad(self.conv1.weight.data, (1, 0, 1, 0)), 2
        )
        folded.bias = self.conv1.bias
        self.conv1 = nn.Sequential(nn.ZeroPad2d((4, 2, 4, 2)), nn.PixelUnshuffle(2), folded)  # type: ignore[assignment]

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Features at a quarter, an eighth and a sixteenth of the input's size."""
        fine = self.layer1(functional.max_pool2d(self.bn1(self.conv1(x)).relu_(), 3, 2, 1))
        middle = self.layer2(fine)
        return fine, middle, self.layer3(middle)


class LesionNetwork(nn.Module):
    """Logits of masses and of plaques at half the input's size, and the pooled deep features."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.own, self.opposite = _layer(256, 96, 1), _layer(256, 32, 1)
        self.compare = nn.Sequential(_layer(128, 128), _layer(128, 64, 1))
        self.from_middle, self.middle = _layer(128, 64, 1), nn.Sequential(_layer(64, 64), _layer(64, 32, 1))
        self.from_fine, self.fine = _layer(64, 32, 1), _layer(32, 32)
        self.logits = nn.Conv2d(32, 2 * 4, 3, padding=1)
        nn.init.constant_(self.logits.bias, -4)  # type: ignore[arg-type]

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        fine, middle, deep = self.backbone(x)
        # Each place is set beside the same place in the other hemisphere, as a reader would.
        y = self.compare(torch.cat([self.own(deep), self.opposite(deep).flip(3)], dim=1))
        y = self.middle(_doubled(y) + self.from_middle(middle))
        y = self.fine(_doubled(y) + self.from_fine(fine))
        return functional.pixel_shuffle(self.logits(y), 2), deep.mean(dim=(2, 3))


class SurveyNetwork(nn.Module):
    """From the input at half size: logits of what it shows and its height, and maps of cavity and fluid."""

    def __init__(self) -> None:
        super().__init__()
        outputs = len(Content) + 2
        self.backbone = Backbone()
        self.summary = nn.Sequential(_layer(256, 128), nn.AdaptiveAvgPool2d(1), nn.Conv2d(128, outputs, 1))
        self.from_deep, self.from_middle, self.middle = _layer(256, 32, 1), _layer(128, 32, 1), _layer(32, 32)
        self.from_fine, self.fine = _layer(64, 32, 1), _layer(32, 32)
        self.maps = nn.Conv2d(32, 2, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        fine, middle, deep = self.backbone(x)
        y = self.middle(_doubled(self.from_deep(deep)) + self.from_middle(middle))
        return self.summary(deep).flatten(1), self.maps(self.fine(_doubled(y) + self.from_fine(fine)))
