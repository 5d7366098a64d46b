struct Gauge { int level; };
static float ratio(Gauge *gauge) { return *(float *)&gauge->level * 2; } // </script><b>bold</b>
