"""The `vehicle_routing` problem type."""
