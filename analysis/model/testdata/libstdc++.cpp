// Makes the compiler emit the members that libstdc++ otherwise keeps out of line.
#include <fstream>
#include <sstream>
#include <string>

template class std::basic_string<char>;
template class std::basic_istream<char>;
template class std::basic_ostream<char>;
template class std::basic_ifstream<char>;
template class std::basic_ofstream<char>;
template class std::basic_stringstream<char>;
