"""A transformer that changes nothing, on KServe's own library."""

import kserve
from kserve.model_server import parser

model = kserve.Model(parser.parse_known_args()[0].model_name)
model.ready = True
kserve.ModelServer().start([model])
