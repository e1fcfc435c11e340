"""The browser view's server. It only translates: requests into calls of `Project`, and results into JSON."""
