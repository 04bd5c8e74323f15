from parlor.features.blocks import service
from parlor.features.blocks.routes import routes
from parlor.features.interface import Feature

FEATURE = Feature(
    routes=[routes],
    services=[service.BlockWatchers],
    batch_effects=[service.keep_apart],
    exports={"blocks": service.export_blocks},
)
