// exp and log for building tables, from + - * and / alone, so that they give the same bits
// everywhere. Each is within about 4 ulp.
#pragma once

double rg_exp(double y);
double rg_expm1(double y);

// rg_log() takes a normal number above 0, and rg_log1p() a number above -1.
double rg_log(double x);
double rg_log1p(double x);
