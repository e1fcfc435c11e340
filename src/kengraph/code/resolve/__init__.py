"""Link a file's references to definitions, by scope and by type.

Invariant: other files are seen only through a `Workspace`, which notes every look-up, failed ones too. The notes say
when a file must be linked again. No edge is ever made because a name happens to be unique.
"""
