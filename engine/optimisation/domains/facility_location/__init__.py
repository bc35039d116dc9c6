"""Facility location: sites that minimise the weighted squared distance from each point to its nearest one."""
