"""The translators that need PyTorch: the paper's LSTM, and fine-tuned pretrained models."""

from signloci.support.errors import require_extra

require_extra("neural", "torch", "safetensors")
