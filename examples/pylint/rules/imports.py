import os  # [unused-import]
# +1: [reimported]
import os
