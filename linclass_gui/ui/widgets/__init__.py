"""The widgets that several views and controls share."""
