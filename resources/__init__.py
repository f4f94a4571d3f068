"""Samples and icons, installed as the package `semstudio_resources`."""
