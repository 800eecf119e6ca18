import torch

from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.networks.autoencoder import learn_to_redraw
from ceclcnn.networks.models import build_network
from ceclcnn.networks.starting import initialise


def test_its_codes_redraw_glyphs_better_than_their_mean_does():
    images = draw_glyphs(map(ord, "吾輩は猫。"), [])[0]
    torch.manual_seed(0)
    network = build_network("liu-visual", classes=2, chunk=10)
    encoder = network.encoder = build_network("cae-clcnn", classes=2, chunk=12).encoder
    initialise(network, images)
    assert learn_to_redraw(encoder, images) < 0.5 * (images / 255).var(axis=0).mean()
