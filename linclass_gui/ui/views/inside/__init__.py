"""The Inside view: the data beside the space that the model's last planes see."""
