"""What each release saved and answered, which every later one must open and answer alike.

A release's folder is written once, by that release's own code, and is never edited afterwards.
"""
