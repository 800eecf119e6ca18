"""The CLCNN of Shimada, Kotani and Iyatomi (2016), which pools where the paper's strides."""

from ceclcnn.networks.heads.clcnn import ClcnnHead


class ShimadaHead(ClcnnHead):
    pools = True
    shortest_strided_chunk = 53
