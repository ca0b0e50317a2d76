"""The one way to run anything. The window, the commands and `import galaxy_gui` all come through here."""
