"""The drawing as frozen values, with pure edits, geometry and layout. No Qt."""
