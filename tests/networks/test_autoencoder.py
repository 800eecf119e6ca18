import torch

from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.networks.encoders.paper import PaperEncoder


def test_its_codes_redraw_glyphs_better_than_their_mean_does(network_of):
    images = draw_glyphs(map(ord, "吾輩は猫。"), [])[0]
    torch.manual_seed(0)
    encoder = network_of("cae-clcnn", chunk=12).encoder
    PaperEncoder.initialise(encoder, torch.tensor(images))
    assert encoder.learn_to_redraw(torch.tensor(images)) < 0.5 * (images / 255).var(axis=0).mean()
