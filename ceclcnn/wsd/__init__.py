"""Word-sense disambiguation with stacked denoising autoencoders (Niwa and Ma), and its rivals.

Readers yield instances, an analyser cuts them into tokens, features describe the tokens, and one
learner for each word tells its senses apart.
"""
