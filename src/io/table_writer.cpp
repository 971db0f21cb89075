#include "io/table_writer.h"
