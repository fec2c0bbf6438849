"""The spring model of a network, and the curved space that fits its distances."""
