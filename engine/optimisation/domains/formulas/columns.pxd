cdef extern from "optimisation/domains/formulas/columns.h" nogil:
    # In the order of `OPERATIONS` in expression.py.
    enum:
        CONSTANT, INPUT, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, SQUARE, SQRT, EXP, LOG, SIN, COS, TANH, ABS

    void operate(int op, double* out, const double* left, const double* right, int rows)
    void rescale(double* out, const double* column, double scale, double offset, int rows)
    double inner_product(const double* a, const double* b, int rows)


cdef enum:
    MOST_NODES = 64
    MOST_CONSTANTS = 14


cdef struct Gene:
    short op, size  # The size is of its subtree.
    int column
    double value


# A tree in postfix order, which stands for `scale * tree + offset`. A gene's last operand is just before it.
cdef struct Formula:
    int length
    double error, scale, offset
    Gene genes[MOST_NODES]


cdef inline int arity(int op) noexcept nogil:
    return 0 if op <= INPUT else 2 if op <= POWER else 1
