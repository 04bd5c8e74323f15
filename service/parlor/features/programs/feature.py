from parlor.features.interface import Feature
from parlor.features.programs.routes import routes
from parlor.features.programs.service import export_program

FEATURE = Feature(routes=[routes], exports={"program": export_program})
