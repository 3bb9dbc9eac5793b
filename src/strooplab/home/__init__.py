"""The start page: a web page on this computer, whose buttons call the use cases in `app`."""
