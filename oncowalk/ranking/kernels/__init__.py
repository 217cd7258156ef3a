"""Inner loops compiled by numba.

numba is slow to load, so import a kernel inside the function that runs it. numba's cache notices
changes to a kernel's own file only, so a kernel takes no constant from another.
"""
