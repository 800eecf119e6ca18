"""The `ceclcnn` command. Commands import the library when they run, so that --help is quick."""
