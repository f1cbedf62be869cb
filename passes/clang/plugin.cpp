// The front-end plugin's entry point.
